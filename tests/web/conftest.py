import pytest
import pytest_asyncio

from kibitz_client import Client
from support.browser import Visitors, chromium


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    async with chromium() as launched:
        yield launched


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser):
    async with Visitors(browser) as visitors:
        yield visitors


@pytest.fixture
def url(one_server):
    return one_server.url


@pytest_asyncio.fixture(loop_scope="session")
async def client(url):
    async with Client(url) as opened:
        yield opened
