# The compiled module. Each module/bind_<topic>.cpp fills the submodule that <topic>.pyi describes.
version: str
