"""Classical results, taken on trust. Each is stated once, with all its hypotheses."""

from lemmacheck import Paper

paper = Paper("classical", title="Classical results")
