"""Where the configs, rules, lexicon and bundled models lie."""

from pathlib import Path

from g2p.errors import NunchiError, suggest

_PACKAGE = Path(__file__).resolve().parents[1]
# An installed package holds these folders; a checkout keeps them at its top level.
_ROOT = _PACKAGE if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent
CONFIGS = _ROOT / "configs"
RULES = CONFIGS / "rules"
DATA = _ROOT / "data"
MODELS = DATA / "models"


def names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def find(given: str | Path, folder: Path, kind: str) -> Path:
    """The user's file, or else the shipped file of that name."""
    path = Path(given)
    if path.is_file():
        return path
    if str(given) in names(folder):
        return folder / f"{given}.yaml"
    raise NunchiError(
        f"'{given}' is neither a file nor the name of a shipped {kind}. "
        + suggest(path.stem, names(folder))
    )
