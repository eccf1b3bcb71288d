# The fewest errors, for words that come with their boundaries and stratum: 물-고기, *갈등.
# The model is told what the default one must infer, so study a rule with `default`.
data:
  boundaries: true
  stratum: true

model:
  encoder_layers: 2
  decoder_layers: 2
  width: 96
  heads: 4
  feed_forward: 384
  ngrams: 5

train:
  epochs: 5
  min_steps: 1000
  batch_size: 256
  learning_rate: 0.004
  weight_decay: 0.1
  validations: 3
