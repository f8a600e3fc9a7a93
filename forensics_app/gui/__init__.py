"""The desktop window. `state` holds no widgets; `views` subscribe to it and use `widgets`."""
