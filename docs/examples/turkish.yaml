# Turkish backness harmony: /A/ is [e] after a front vowel, and [ɑ] after a back one.
name: turkish
title: Backness harmony
verb: get the front vowel
trigger: {position: nucleus, segments: [-back], side: left, tier: [+syllabic]}
target: {position: nucleus, segments: [A]}
change: {A: e}
unchanged: {A: ɑ}
controls: [+back]
factors:
  height: {title: the trigger's height, syllable: trigger, position: nucleus, level: [+high], against: [-high]}
  rounding: {title: the trigger's rounding, syllable: trigger, position: nucleus, level: [+round], against: [-round]}
