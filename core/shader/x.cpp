namespace isolume {}
