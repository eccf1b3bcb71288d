# A vowel is inserted between a sibilant and a final /z/: /tasz/ is [tasəz].
name: insertion
title: Epenthesis
verb: get the vowel
trigger: {position: coda, segments: [s, ʃ], side: left}
target: {position: coda, segments: [z]}
change: {z: ə z}
controls: [p, t, k, m, n, l]
factors:
  vowel_height: {syllable: target, position: nucleus, level: [+high], against: [-high]}
  syllable_count: syllable_count
