"""The version of both packages. It lives here so that no module needs to import `skilllint` itself."""

__version__ = "0.1.0"
