# A coronal lax obstruent becomes tense after /l/, mostly in Sino-Korean words: 갈등 [갈뜽].
name: lten
title: L-tensification
verb: tensify
trigger: {position: coda, segments: [l], side: left}
target: {position: onset, segments: [t, s, tɕ]}
change: {t: t͈, s: s͈, tɕ: tɕ͈}
controls: [n, m, ŋ]
nontargets: {k: k͈, p: p͈}
regions: [vowel_1]

frames:
  # Verb endings are tense after a nasal stem and plain after an /l/ stem, for other reasons.
  avoid_endings: [다, 고, 지, 자, 게, 소]

factors:
  first_vowel_height:
    title: the height of the first vowel
    names: [a high first vowel, a non-high one]
    syllable: first
    position: nucleus
    level: [+high]
    against: [-high]
  pre_trigger_vowel_height:
    title: the height of the vowel before the trigger
    names: [a high vowel before the trigger, a non-high one]
    syllable: trigger
    position: nucleus
    level: [+high]
    against: [-high]
  post_target_vowel_height:
    title: the height of the vowel after the target
    names: [a high vowel after the target, a non-high one]
    syllable: target
    position: nucleus
    level: [+high]
    against: [-high]
  initial_h:
    title: initial /h/
    names: [initial /h/, another initial consonant]
    syllable: first
    position: onset
    level: [h]
    against: [+consonantal]
  labial_eu:
    title: an initial labial before /ɯ/
    names: [an initial labial before /ɯ/, an initial non-labial before /ɯ/]
    syllable: first
    position: onset
    level: [+labial, +consonantal]
    against: [-labial, +consonantal]
    hold: {nucleus: [ɯ]}
    ordinary: false
  syllable_count: syllable_count
  site_position: site_position
