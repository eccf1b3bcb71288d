"""Show what a model relies on when it applies a rule, or explain one word."""

import re
import textwrap
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from g2p.cli import common
from g2p.errors import NunchiError

_SETTINGS = {
    "baseline": (str, "NAME", "matched (default), vowel, grid or nontarget"),
    "frames": (int, "N", "nonce frames a baseline (default: 360)"),
    "syllables": (int, "N", "frames of this length only (default: 2 and 3)"),
    "stimulus_seed": (int, "N", "draws other frames (default: 0)"),
    "resamples": (int, "N", "for the permutation tests of attention (default: 2000)"),
    "top_k": (int, "K", "how many of the most attended segments to list (default: 3)"),
    "min_attention": (float, "X", "the least attention weight that counts (default: 0.1)"),
    "min_rate": (float, "X", "the least difference in rate that counts (default: 0.1)"),
    "min_log_odds": (float, "X", "the least difference in log-odds that counts (default: 1)"),
    "min_share": (float, "X", "the share at which a route carries the rule (default: 0.5)"),
    "min_sites": (int, "N", "fewer sites in the lexicon are too few to say (default: 30)"),
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rule",
        action="extend",
        nargs="+",
        help="a shipped rule, such as lten or pot, or a rule file; further ones add their rates",
    )
    parser.add_argument("--word", help="explain this one word instead")
    parser.add_argument(
        "--run", action="extend", nargs="+", help=common.RUN_HELP + "; give several to compare them"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a folder under reports/")
    parser.add_argument(
        "--stimuli",
        metavar="FILE",
        help="a table of your own words; with the columns changed and unchanged, it needs no rule",
    )
    parser.add_argument(
        "--group",
        action="extend",
        nargs="+",
        default=[],
        metavar="COLUMN",
        help="group your words by this column of theirs",
    )
    parser.add_argument(
        "--probe", action="store_true", help="ask whether the most attended segments are enough"
    )
    parser.add_argument(
        "--no-discovery",
        dest="discovery",
        action="store_false",
        help="skip the search for unlisted factors, and the question of stratum",
    )
    parser.add_argument(
        "--region",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME",
        help="draw Grid 1 against Grid 2 for this region too, such as vowel_1, syllable_2 or last",
    )
    common.add_notations(parser)
    common.add_columns(parser)
    for name, (kind, placeholder, text) in _SETTINGS.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=kind,
            metavar=placeholder,
            default=SUPPRESS,
            help=text,
        )
    common.add_device(parser)


def _short_name(run: str) -> str:
    path = Path(run).absolute() if Path(run).exists() else Path(run)
    return f"{path.parent.name} {path.name}" if path.name.startswith("seed-") else path.name


def _folder(args: Namespace, identity: str, *parts: str) -> Path:
    from g2p.report.folder import free_folder

    name = re.sub(r"\W+", "-", " ".join(parts)).strip("-")[:80]
    return args.out or free_folder(Path("reports") / name, identity)


def _print(findings: object) -> None:
    for line in str(findings).splitlines():
        indent = "    " if line.startswith(" ") else ""
        print(textwrap.fill(line, 100, subsequent_indent=indent, break_on_hyphens=False))


def _explain(args: Namespace) -> None:
    rule, *further = args.rule or [None]
    if further or args.stimuli or (args.run or [])[1:]:
        raise NunchiError("--word takes one run and one rule at most, and no --stimuli.")
    (model,) = common.open_runs(args.run or [None], args.device)
    found = model.explain(
        args.word, rule, notation=args.notation, input_notation=args.input_notation
    )
    page = found.save(_folder(args, found.identity, args.word, _short_name(model.name)))
    _print(found)
    print(f"\nPage: {page}")


def run(args: Namespace) -> None:
    if not (args.rule or args.stimuli or args.word):
        raise NunchiError(
            "Give a rule, as in --rule lten, your own --stimuli FILE, or --word 음월장."
        )
    if args.word:
        return _explain(args)
    from g2p.io import yamlfile
    from g2p.phonology.rules import load_rule
    from g2p.stimuli.settings import Settings

    settings = {name: value for name, value in vars(args).items() if name in Settings.model_fields}
    rules = list(map(load_rule, args.rule or ()))  # These two checks precede the slow imports.
    yamlfile.validate(Settings, settings, "Setting")
    models = common.open_runs(args.run or [None], args.device)
    from g2p.api.study import analyze

    study = analyze(models, args.rule or (), stimuli=args.stimuli, **settings)
    variant = Path(args.stimuli).stem if args.stimuli else settings.get("baseline", "")
    report = study.save(
        _folder(
            args,
            study.identity,
            *(rule.name for rule in rules[:1]),
            *(_short_name(model.name) for model in models),
            variant,
        ),
        processes=True,
    )
    _print(study)
    print(f"\nReport: {report}")
    return None
