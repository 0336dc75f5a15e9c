def whole():
    pass


)))
