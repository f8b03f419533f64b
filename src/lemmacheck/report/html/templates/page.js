// Conveniences only: the page reads and unfolds without them.
const proofs = document.querySelectorAll("details.proof");
const unfold = document.getElementById("unfold");
function setAll(open) {
  proofs.forEach((proof) => (proof.open = open));
  unfold.textContent = open ? "Fold all proofs" : "Unfold all proofs";
}
unfold.hidden = proofs.length === 0;
unfold.addEventListener("click", () => setAll([...proofs].some((proof) => !proof.open)));
addEventListener("beforeprint", () => setAll(true));

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  const proof = target?.closest("details.proof");
  if (proof) {
    proof.open = true;
    target.scrollIntoView({ block: "center" });
  }
}
addEventListener("hashchange", reveal);
reveal();

for (const node of document.querySelectorAll(".node")) {
  const id = node.dataset.id;
  const edges = document.querySelectorAll(`.edge[data-from="${id}"], .edge[data-to="${id}"]`);
  const light = (on) => () => edges.forEach((edge) => edge.classList.toggle("lit", on));
  for (const event of ["mouseenter", "focus"]) node.addEventListener(event, light(true));
  for (const event of ["mouseleave", "blur"]) node.addEventListener(event, light(false));
}
