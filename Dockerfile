FROM python:3.11-slim AS build
RUN python -m venv /opt/kitebase
COPY . /src
RUN /opt/kitebase/bin/pip install --no-cache-dir --constraint /src/constraints.txt /src

FROM python:3.11-slim
RUN useradd --system --uid 10001 --home-dir /data kitebase \
    && install --directory --owner kitebase --mode 700 /data
COPY --from=build /opt/kitebase /opt/kitebase
ENV PATH=/opt/kitebase/bin:$PATH KITEBASE_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s --timeout=20s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["kitebase"]
CMD ["serve", "--host", "0.0.0.0"]
