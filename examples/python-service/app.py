"""A small cache-aside service to put on trial, on aiohttp, redis-py and asyncpg.

As it stands it stampedes. With --fixed, the misses of one key share a load.
"""
import asyncio
import json
import os
import sys

import asyncpg
from aiohttp import web
from redis import RedisError
from redis import asyncio as redis

FIXED = "--fixed" in sys.argv
TTL_MS = int(os.environ["CACHE_TTL_MS"])


class Items:
    def __init__(self, cache, db):
        self.cache, self.db, self.flights = cache, db, {}

    async def get(self, request):
        id = int(request.match_info["id"])
        body = await self.cached(id) or await (self.load_once(id) if FIXED else self.load(id))
        if body is None:
            raise web.HTTPNotFound()
        return web.Response(body=body, content_type="application/json")

    async def cached(self, id):
        try:
            return await self.cache.get(f"item:{id}")
        except RedisError:
            return None

    async def load(self, id):
        row = await self.db.fetchrow("SELECT id, version, value FROM read_item($1)", id)
        if row is None:
            return None
        body = json.dumps(dict(row)).encode()  # its version lets the lab check the answer
        try:
            await self.cache.set(f"item:{id}", body, px=TTL_MS)
        except RedisError:
            pass
        return body

    async def load_once(self, id):
        async def fly():
            try:
                return await self.cached(id) or await self.load(id)  # a flight may have just landed
            finally:
                del self.flights[id]

        if id not in self.flights:
            self.flights[id] = asyncio.create_task(fly())
        return await asyncio.shield(self.flights[id])  # one caller who leaves must not fail the rest

    async def change(self, request):
        """Serves PUT and DELETE, whose body has a null value."""
        row = await request.json()
        await self.db.execute("SELECT write_item($1, $2, $3)", row["id"], row["version"], row["value"])
        await self.cache.delete(f"item:{row['id']}")
        return web.Response(status=204)


def connect_redis():
    def addresses(name):
        return [(host, int(port)) for host, port in (a.split(":") for a in os.environ[name].split(","))]

    password = os.environ["REDIS_PASSWORD"]
    if "REDIS_CLUSTER_NODES" in os.environ:
        host, port = addresses("REDIS_CLUSTER_NODES")[0]
        return redis.RedisCluster(host=host, port=port, password=password)
    if "REDIS_SENTINELS" in os.environ:
        sentinels = redis.Sentinel(addresses("REDIS_SENTINELS"), sentinel_kwargs={"password": password}, password=password)
        return sentinels.master_for(os.environ["REDIS_MASTER_NAME"])
    return redis.from_url(os.environ["REDIS_URL"])


async def make_app():
    size = int(os.environ["DATABASE_POOL_SIZE"])
    items = Items(connect_redis(), await asyncpg.create_pool(os.environ["DATABASE_URL"], min_size=size, max_size=size))
    app = web.Application()
    app.add_routes([web.get("/items/{id}", items.get), web.put("/items/{id}", items.change), web.delete("/items/{id}", items.change)])
    return app


web.run_app(make_app(), host=os.environ["HOST"], port=int(os.environ["PORT"]), access_log=None)
