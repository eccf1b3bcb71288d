# A stop becomes nasal before a nasal: 국물 [궁물]. The trigger follows its target.
name: nasalisation
title: Nasalisation
verb: nasalise
trigger: {position: onset, segments: [m, n], side: right}
target: {position: coda, segments: [p, t, k]}
change: {p: m, t: n, k: ŋ}
controls: [pʰ, tʰ, tɕʰ]  # Lax obstruents would tensify.
