# One image for the API and the workers: docker build -f deploy/Dockerfile -t awen:0.1.0 .
FROM python:3.11-slim AS base

FROM base AS build
ENV UV_PROJECT_ENVIRONMENT=/opt/awen UV_PYTHON_DOWNLOADS=never UV_NO_CACHE=1
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY README.md ./
COPY libs libs
COPY services services
RUN uv sync --frozen --no-dev --no-editable
# A checkout's own modes cannot be relied on: they follow its umask, or are lost in an archive.
COPY deploy/entrypoint.sh ./
RUN install -m 755 entrypoint.sh /opt/awen/bin/

FROM base
RUN useradd --uid 10001 --user-group awen && install -d -o awen -g awen -m 700 /data
COPY --from=build /opt/awen /opt/awen
ENV PATH=/opt/awen/bin:$PATH AWEN_DATA_DIR=/data
USER 10001:10001
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["entrypoint.sh"]
CMD ["awen", "serve", "--host", "0.0.0.0"]
