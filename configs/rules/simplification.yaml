# Before a consonant, ㄳ ㄵ ㄼ ㄽ ㄾ ㅄ lose their second segment: 값도 [갑또], but 값을 [갑쓸].
# The clusters that lose their first are in l-deletion.yaml.
name: simplification
title: Cluster simplification
verb: simplify
trigger: {position: onset, segments: [+consonantal], side: right}  # /h/ is not, and would merge.
target: {position: coda, segments: [s, tɕ, tʰ, p]}
left: [[+consonantal]]
change: {s: ∅, tɕ: ∅, tʰ: ∅, p: ∅}
controls: [ɯ, e]  # The vowels of suffixes. Before a free morpheme, the cluster would simplify too.
nontargets: {k: ∅, m: ∅}

factors:
  next_consonant:
    title: the kind of consonant that follows
    names: [a sonorant after the cluster, an obstruent]
    syllable: trigger
    position: onset
    level: [+sonorant]
    against: [-sonorant]
  syllable_count: syllable_count
