# In compounds, [n] may be inserted between a consonant and /i/ or /j/: 솜이불 [솜니불], 담요 [담뇨].
# After /l/ it would come out as [l], so that is left out.
name: n-insertion
title: Insertion of [n]
verb: get an [n]
trigger: {position: coda, segments: [m, n, ŋ, p, t, k, pʰ, tʰ, tɕ, tɕʰ], side: left}
target: {position: nucleus, segments: [i, j]}
change: {i: n i, j: n j}
controls: [a, o, u]
nontargets: {w: n w, a: n a}

factors:
  coda:
    title: the kind of coda
    names: [a nasal coda, an obstruent]
    syllable: trigger
    position: coda
    level: [+nasal]
    against: [-sonorant]
  syllable_count: syllable_count
  site_position: site_position
