# A coronal stop at the end of a stem becomes an affricate before /i/: 굳이 [구지], 같이 [가치].
name: palatalisation
title: Palatalisation
verb: palatalise
trigger: {position: nucleus, segments: [i], side: right}
target: {position: coda, segments: [t, tʰ]}
change: {t: tɕ, tʰ: tɕʰ}
controls: [ɯ, e]  # The vowels of suffixes. Before a free morpheme, the coda would neutralise.
