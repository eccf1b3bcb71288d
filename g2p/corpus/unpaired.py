"""Forms that a learner meets without their partner: SRs that it hears, and URs that it reads."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import chain

from g2p.corpus.config import DataConfig
from g2p.corpus.forms import pronunciation_cut, read_pronunciations
from g2p.errors import NunchiError
from g2p.io.tables import MISSING, PRONUNCIATION, WORD, Chosen, Table, describe_problems, read_list
from g2p.phonology.korean import notations
from g2p.phonology.language import Language
from g2p.phonology.segments import Form

log = logging.getLogger(__name__)
SURFACE_HEADERS = (*PRONUNCIATION, *WORD)


def _table(path: str, column: str, headers: tuple[str, ...], chosen: Chosen) -> Table:
    table = read_list(path, column, headers, {column: chosen[column]} if column in chosen else {})
    log.info("%s", table.describe())
    return table


def _read(table: Table, forms: Callable[[str], list[Form]]) -> list[Form]:
    found, problems = [], []
    for line, cells, _ in table:
        (cell,) = cells.values()
        try:
            found.append([] if cell in MISSING else forms(cell))
        except NunchiError as error:
            problems.append((line, str(error)))
    if problems:
        raise NunchiError(describe_problems(table.path, problems, "Give one form a row."))
    if not any(found):
        raise NunchiError(f"{table.path} holds no forms.")
    return list(dict.fromkeys(chain.from_iterable(found)))


def read_lists(config: DataConfig, language: Language) -> dict[str, list[Form]]:
    """The user's own lists, by side."""
    lists, notation = {}, config.notation
    if config.unpaired_surface:
        table = _table(config.unpaired_surface, "surface", SURFACE_HEADERS, config.columns)
        cells = [row.cells["surface"] for row in table]
        cut = language.pronunciation_script or pronunciation_cut(cells, config.cut_pronunciations)
        lists["surface"] = _read(table, partial(read_pronunciations, cut=cut, notation=notation))
    if config.unpaired_underlying:
        table = _table(config.unpaired_underlying, "underlying", WORD, config.columns)
        lists["underlying"] = _read(
            table, lambda cell: [language.underlying(notations.read(cell, notation))]
        )
    return lists
