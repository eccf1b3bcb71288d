# The recipe of bundled:classic: a standard transformer. About five minutes a seed on two cores.
# Nothing in it prefers near segments to far ones. docs/configuration.md explains every key.
data:
  train: lexicon
  derived_pairs: false     # Dictionary words alone.
  inflected_pairs: false
  coda_tokens: false       # Plain segments: a coda /k/ is the same symbol as an onset /k/.

model:
  positions: absolute      # Sine waves, with no rotation and no penalty on distance.
  encoder_layers: 4
  decoder_layers: 4
  width: 64
  heads: 2
  feed_forward: 256

train:
  epochs: 6
  min_steps: 1000
  batch_size: 256
  learning_rate: 0.004
  weight_decay: 0.05
  validations: 6
