FROM python:3.13-slim AS build
RUN python -m venv /opt/kibitz
COPY pyproject.toml README.md LICENSE /source/
COPY engines /source/engines
COPY server /source/server
COPY clients /source/clients
RUN /opt/kibitz/bin/pip install --no-cache-dir /source

FROM python:3.13-slim
COPY --from=build /opt/kibitz /opt/kibitz
RUN useradd --system --uid 10001 kibitz && install -d -o kibitz /data
USER 10001
# The default store, kibitz.db, goes here.
WORKDIR /data
ENV PATH=/opt/kibitz/bin:$PATH KIBITZ_HOST=0.0.0.0
EXPOSE 8000
# It finds the port as `kibitz serve` does.
HEALTHCHECK --interval=5s --timeout=4s --start-period=20s \
    CMD ["python", "-c", "import http.client as h, os; port = next(filter(str.isdecimal, [os.getenv('KIBITZ_PORT', ''), os.getenv('PORT', ''), '8000'])); c = h.HTTPConnection('127.0.0.1', int(port), timeout=3); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["kibitz"]
CMD ["serve"]
