# A stop and a following /h/ merge into one aspirated stop: 북한 [부칸].
name: aspiration
title: Aspiration
verb: aspirate
trigger: {position: onset, segments: [h], side: right}
target: {position: coda, segments: [p, k]}
change: {p: pʰ, k: kʰ}
controls: [tʰ, tɕʰ]  # Lax obstruents would tensify, and nasals would nasalise the target.
