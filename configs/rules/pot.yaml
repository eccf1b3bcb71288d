# A lax obstruent becomes tense after an obstruent, with no exceptions: 국밥 [국빱].
name: pot
title: Post-obstruent tensification
verb: tensify
trigger: {position: coda, segments: [-sonorant, +consonantal], side: left}  # /h/ is not consonantal.
target: {position: onset, segments: [p, t, k, s, tɕ]}
change: {p: p͈, t: t͈, k: k͈, s: s͈, tɕ: tɕ͈}
controls: [n, m, ŋ]
nontargets: {pʰ: p͈, tʰ: t͈, kʰ: k͈, tɕʰ: tɕ͈}

frames:
  # The compound marker ㅅ tensifies and then vanishes: 갈파랫과 [갈파래꽈].
  avoid_triggers: [s]
  # Verb endings are tense after a nasal stem, for another reason.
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
