# /A/ is [o] after /o/, and else [a]. /i/ is transparent, so it is off the tier. /u/ is on it, and blocks.
name: harmony
title: Rounding harmony
verb: harmonise
trigger: {position: nucleus, segments: [o], side: left, tier: [a, e, o, u]}
target: {position: nucleus, segments: [A]}
change: {A: o}
unchanged: {A: a}
controls: [a, e]
factors:
  onset: {syllable: target, position: onset, level: [+sonorant], against: [-sonorant]}
