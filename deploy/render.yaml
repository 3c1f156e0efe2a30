# A Render Blueprint. Paths count from the repository's root.
services:
  - type: web
    name: superpattern
    runtime: docker
    dockerfilePath: deploy/Dockerfile
    dockerContext: .
    plan: starter # a free service sleeps, and wakes too slowly for GitHub
    healthCheckPath: /healthz
    maxShutdownDelaySeconds: 30
    envVars:
      - key: GITHUB_APP_ID
        sync: false
      - key: GITHUB_PRIVATE_KEY
        sync: false
      - key: GITHUB_WEBHOOK_SECRET
        sync: false
      - key: REDIS_URL
        fromService:
          type: keyvalue
          name: superpattern-store
          property: connectionString

  - type: keyvalue
    name: superpattern-store
    plan: starter # a free one keeps nothing over a restart
    persistenceMode: journal-snapshot
    maxmemoryPolicy: noeviction
    ipAllowList: [] # reachable only from the private network
