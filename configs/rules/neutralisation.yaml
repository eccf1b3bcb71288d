# Before an obstruent, a coda obstruent becomes a plain stop: 밭도 [받또], but 밭을 [바틀].
# /s/ is left out: in headwords it mostly marks a compound, and vanishes, as in 냇가 [내까].
name: neutralisation
title: Coda neutralisation
verb: neutralise
trigger: {position: onset, segments: [-sonorant, +consonantal], side: right}  # Nasals nasalise it.
target: {position: coda, segments: [pʰ, tʰ, tɕ, tɕʰ, s͈, kʰ, k͈]}
left: [[+syllabic]]
change: {pʰ: p, tʰ: t, tɕ: t, tɕʰ: t, s͈: t, kʰ: k, k͈: k}
controls: [ɯ, e]  # The vowels of suffixes. Before a free morpheme, the coda would neutralise too.

factors:
  syllable_count: syllable_count
