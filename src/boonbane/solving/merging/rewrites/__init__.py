"""Changes to a function's source that leave what it does, and give it fewer states."""
