# The transformer with every other route closed, so that cross-attention is the only way to the
# trigger. This is the recipe of bundled:cross-only.
data:
  inflected_pairs: false

model:
  encoder_layers: 1
  decoder_layers: 4
  width: 64
  heads: 2
  feed_forward: 256
  encoder_self_attention: false
  decoder_self_attention: false
  decoder_sees_output: false     # The decoder knows its position, and not what it has said.

train:
  epochs: 4
  learning_rate: 0.006
  weight_decay: 0.05
  validations: 4
