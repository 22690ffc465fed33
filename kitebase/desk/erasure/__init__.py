"""Removes a customer's words and details from wherever Kitebase keeps them."""
