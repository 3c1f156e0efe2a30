- id: torch-cuda-autocast
  language: python
  message: >-
    PyTorch 2.4 deprecates `torch.cuda.amp.autocast`. It is `torch.amp.autocast` for CUDA, whose
    default type is also `float16`.
  imports: import torch
  before: torch.cuda.amp.autocast()
  after: torch.amp.autocast('cuda')
  exact: true
  examples:
    - before: |
        with torch.cuda.amp.autocast():
            step()
      after: |
        with torch.amp.autocast('cuda'):
            step()
  counter_examples:
    - |
      with torch.cuda.amp.autocast(False):
          step()

- id: torch-cuda-autocast-enabled
  language: python
  message: >-
    PyTorch 2.4 deprecates `torch.cuda.amp.autocast`. It is `torch.amp.autocast` for CUDA, with
    the same switch.
  imports: import torch
  before: torch.cuda.amp.autocast(enabled=$SWITCH)
  after: torch.amp.autocast('cuda', enabled=$SWITCH)
  examples:
    - before: |
        with torch.cuda.amp.autocast(enabled=mixed):
            step()
      after: |
        with torch.amp.autocast('cuda', enabled=mixed):
            step()
  counter_examples:
    - |
      with torch.cpu.amp.autocast(enabled=mixed):
          step()

- id: torch-cuda-grad-scaler
  language: python
  message: >-
    PyTorch 2.4 deprecates `torch.cuda.amp.GradScaler`. It is `torch.amp.GradScaler`, new in 2.3,
    for CUDA.
  imports: import torch
  before: torch.cuda.amp.GradScaler($$$OPTIONS)
  after: torch.amp.GradScaler('cuda', $$$OPTIONS)
  examples:
    - before: scaler = torch.cuda.amp.GradScaler(enabled=mixed)
      after: scaler = torch.amp.GradScaler('cuda', enabled=mixed)
    - before: scaler = torch.cuda.amp.GradScaler()
      after: scaler = torch.amp.GradScaler('cuda')
  counter_examples:
    - fits = isinstance(scaler, torch.cuda.amp.GradScaler)

- id: torch-init-xavier-uniform
  language: python
  message: >-
    `nn.init.xavier_uniform` is a deprecated alias of `xavier_uniform_`, whose name says that
    it works in place.
  imports: from torch import nn
  before: nn.init.xavier_uniform
  after: nn.init.xavier_uniform_
  examples:
    - before: nn.init.xavier_uniform(layer.weight)
      after: nn.init.xavier_uniform_(layer.weight)
  counter_examples:
    - |
      from .compat import nn
      nn.init.xavier_uniform(layer.weight)

- id: torch-init-kaiming-normal
  language: python
  message: >-
    `nn.init.kaiming_normal` is a deprecated alias of `kaiming_normal_`, whose name says that
    it works in place.
  imports: from torch import nn
  before: nn.init.kaiming_normal
  after: nn.init.kaiming_normal_
  examples:
    - before: nn.init.kaiming_normal(layer.weight)
      after: nn.init.kaiming_normal_(layer.weight)
  counter_examples:
    - |
      from .compat import nn
      nn.init.kaiming_normal(layer.weight)

- id: torch-init-constant
  language: python
  message: >-
    `nn.init.constant` is a deprecated alias of `constant_`, whose name says that it works in
    place.
  imports: from torch import nn
  before: nn.init.constant
  after: nn.init.constant_
  examples:
    - before: nn.init.constant(layer.bias, 0)
      after: nn.init.constant_(layer.bias, 0)
  counter_examples:
    - |
      from .compat import nn
      nn.init.constant(layer.bias, 0)

- id: torch-clip-grad-norm
  language: python
  message: '`clip_grad_norm` is deprecated, and only calls `clip_grad_norm_`.'
  imports: import torch
  before: torch.nn.utils.clip_grad_norm
  after: torch.nn.utils.clip_grad_norm_
  examples:
    - before: torch.nn.utils.clip_grad_norm(weights, 1.0)
      after: torch.nn.utils.clip_grad_norm_(weights, 1.0)
  counter_examples:
    - |
      from .compat import torch
      torch.nn.utils.clip_grad_norm(weights, 1.0)

- id: torch-upsample
  language: python
  message: '`upsample` is deprecated, and hands the same arguments to `interpolate`.'
  imports: import torch.nn.functional as F
  before: F.upsample
  after: F.interpolate
  examples:
    - before: large = F.upsample(small, scale_factor=2)
      after: large = F.interpolate(small, scale_factor=2)
  counter_examples:
    - |
      from .compat import F
      large = F.upsample(small, scale_factor=2)

- id: torch-ger
  language: python
  message: '`torch.ger` is a deprecated alias of `torch.outer`.'
  imports: import torch
  before: torch.ger
  after: torch.outer
  examples:
    - before: grid = torch.ger(rows, columns)
      after: grid = torch.outer(rows, columns)
  counter_examples:
    - |
      from .compat import torch
      grid = torch.ger(rows, columns)
