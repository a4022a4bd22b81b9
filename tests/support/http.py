import atexit
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

# Shared, because making a client costs more than most tests do. It keeps no cookies and follows no redirects.
web = httpx.Client(trust_env=False, timeout=30, cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])))
atexit.register(web.close)
