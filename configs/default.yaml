# The recipe of bundled:default. docs/configuration.md explains every key.
data:
  train: lexicon           # The shipped dictionary, or a pair file of your own.
  derived_pairs: true      # Add inflected forms and nonce words, which a dictionary lacks.

model:
  encoder_layers: 2
  decoder_layers: 2
  width: 80
  heads: 4
  feed_forward: 256

train:
  epochs: 5                # Passes over the training words.
  min_steps: 1000          # A small corpus gets more passes.
  batch_size: 256
  learning_rate: 0.005
  weight_decay: 0.05
  validations: 4
