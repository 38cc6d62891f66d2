# The Neo4j version that fcagraph manages, in a container. See docs/server.md.
services:
  neo4j:
    image: neo4j:5.26.30
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - "127.0.0.1:7687:7687" # Bolt
      - "127.0.0.1:7474:7474" # Neo4j Browser
    volumes:
      - data:/data
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?choose a password of at least 8 characters}"
      NEO4J_server_memory_heap_max__size: ${FCAGRAPH_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${FCAGRAPH_PAGE_CACHE:-1g}
      NEO4J_db_lock_acquisition_timeout: 30s
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      # Keeps Neo4j Browser from contacting anything but this server.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        base-uri 'none'; object-src 'none'; frame-ancestors 'none';
        connect-src 'self' http://localhost:7687 ws://localhost:7687
        http://127.0.0.1:7687 ws://127.0.0.1:7687
    healthcheck:
      # The image takes every NEO4J_ variable for a setting, so only the check gets the password.
      test:
        - CMD-SHELL
        - NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell -u neo4j "RETURN 1"
      interval: 10s
      timeout: 10s
      retries: 5
      start_period: 1m

volumes:
  data:
