from .model_families import ball_layers as ball_layers
from .model_families import three_methods as three_methods
from .sequences import four_sequences as four_sequences
from .uci import uci_table as uci_table
