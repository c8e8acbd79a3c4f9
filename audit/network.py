"""Where the app may listen."""

from ipaddress import ip_address

from audit.errors import RegradeError, quoted


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def require_loopback(host: str | None) -> None:
    if not is_loopback(host):
        raise RegradeError(
            f"Regrade has no sign-in, so it does not listen on {quoted(host or 'every address')}.",
            "Use 127.0.0.1, and reach it from other machines through an SSH tunnel.",
        )
