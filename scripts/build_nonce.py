"""Write the nonce words that training shows in TensorBoard: the first frames of the analysis."""

import g2p
from g2p.phonology.rules import load_rule
from g2p.stimuli.design import Designer
from g2p.stimuli.settings import Settings
from g2p.training.nonce import FILE


def main() -> None:
    designer = Designer([g2p.load("bundled:default")], Settings(frames=45))
    lines = ["rule\ttrigger\tcontrol\n"]
    for name in ("pot", "lten"):
        stimuli = designer.matched(load_rule(name))
        pairs = zip(stimuli.trigger, stimuli.control, strict=True)
        lines += [f"{name}\t{trigger.word}\t{control.word}\n" for trigger, control in pairs]
    FILE.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
