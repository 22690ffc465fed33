"""What a response cost, from the API's usage figures."""

import math
import tomllib
from decimal import Decimal
from importlib.resources import files

from agent.responses import Usage
from approvals.policy.document import Policy, Price

SHIPPED = {
    model: Price.model_validate(price)
    for model, price in tomllib.loads(
        files("agent").joinpath("prices.toml").read_text("utf-8"), parse_float=Decimal
    ).items()
}
# As shares of the input price, where a model has no price of its own for them.
CACHE_WRITE = Decimal("1.25")
CACHE_READ = Decimal("0.1")


def is_priced(model: str, policy: Policy) -> bool:
    return model in policy.prices or model in SHIPPED


def cost_in_micros(model: str, usage: Usage, policy: Policy) -> int:
    """A model with no price costs as much as the dearest that has one, and never nothing."""
    if price := policy.prices.get(model) or SHIPPED.get(model):
        return _cost(price, usage)
    return max(_cost(price, usage) for price in [*SHIPPED.values(), *policy.prices.values()])


def _cost(price: Price, usage: Usage) -> int:
    write = price.input * CACHE_WRITE if price.cache_write is None else price.cache_write
    read = price.input * CACHE_READ if price.cache_read is None else price.cache_read
    return math.ceil(
        usage.input_tokens * price.input
        + (usage.cache_creation_input_tokens or 0) * write
        + (usage.cache_read_input_tokens or 0) * read
        + usage.output_tokens * price.output
    )
