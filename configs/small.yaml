# For about a thousand URs and SRs, such as a field lexicon or an artificial language:
#   nunchi train --config small data.train=FILE data.features=CHART
model:
  embeddings: features     # A segment is the sum of its features. Without a chart, IPA's are used.
  width: 64
  feed_forward: 128
  dropout: 0.2

train:
  epochs: 24
  min_steps: 1200
  batch_size: 64
  shards: 1
  learning_rate: 0.003
  weight_decay: 0.1
  tolerance: 0.7           # Keep to the rules, and let exceptions go. For spellings, try 0.4.
  validations: 1           # So few dev words could not tell which model is best.
