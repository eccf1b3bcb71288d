# Before a consonant, ㄺ ㄻ ㄿ lose their /l/: 읽다 [익따], but 읽어 [일거].
name: l-deletion
title: Cluster simplification by loss of /l/
verb: lose their /l/
trigger: {position: onset, segments: [+consonantal], side: right}
target: {position: coda, segments: [l]}
between: [[k, m, pʰ]]
change: {l: ∅}
controls: [ɯ, e]  # The vowels of suffixes. Before a free morpheme, the cluster would simplify too.

factors:
  velar:
    title: a following /k/
    names: [/k/ after the cluster, another consonant]  # Verb stems keep their /l/ there: 읽고 [일꼬].
    syllable: trigger
    position: onset
    level: [k]
    against: [t, tɕ, s, n]
  syllable_count: syllable_count
