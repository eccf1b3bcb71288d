# /h/ is deleted after a sonorant consonant: /tanha/ is [tana].
name: deletion
title: Deletion of /h/
verb: lose their /h/
trigger: {position: coda, segments: [+sonorant, +consonantal], side: left}
target: {position: onset, segments: [h]}
change: {h: ∅}
controls: [p, t, k, s]
nontargets: {s: ∅, t: ∅}
factors:
  vowel_height: {syllable: target, position: nucleus, level: [+high], against: [-high]}
  syllable_count: syllable_count
