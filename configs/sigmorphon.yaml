# For a few thousand words with their phones, in any language:
#   nunchi train --config sigmorphon data.train=FILE data.dev=FILE data.test=FILE
model:
  encoder_layers: 2
  decoder_layers: 2
  width: 96
  heads: 4
  feed_forward: 384
  dropout: 0.3
  ngrams: 5                # Weights for runs of up to five characters. 0 is a plain transformer.

train:
  epochs: 24
  min_steps: 1000          # A very small file gets more passes.
  batch_size: 128
  learning_rate: 0.006
  weight_decay: 0.1
  label_smoothing: 0.1
  validations: 4
