"""The operator's `HTTPS_PROXY` and `NO_PROXY`, read alike for API calls and for fetches."""

from __future__ import annotations

from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def proxy_for(url: str) -> str | None:
    """Plain HTTP is only for loopback, and a proxy could read its tokens."""
    parts, proxy = urlsplit(url), getproxies().get("https")
    if parts.scheme != "https" or not proxy or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
