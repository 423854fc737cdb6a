# The lab's image with MariaDB too. The lab builds it for itself, when a scenario first asks for MySQL.
ARG BASE
FROM ${BASE} AS servers
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends mariadb-server-core mariadb-client-core \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
