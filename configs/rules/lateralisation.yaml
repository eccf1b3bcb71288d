# /n/ becomes [l] after /l/: 설날 [설랄].
name: lateralisation
title: Lateralisation
verb: lateralise
trigger: {position: coda, segments: [l], side: left}
target: {position: onset, segments: [n]}
change: {n: l}
controls: [n, m, ŋ]
nontargets: {m: l}
