"""Which language a script stands for."""

from g2p.phonology.korean.language import Korean
from g2p.phonology.language import Language, Script


def language_of(script: Script, codas: bool, boundaries: bool, stratum: bool) -> Language:
    return (Korean if script == "hangul" else Language)(script, codas, boundaries, stratum)
