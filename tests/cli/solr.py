"""A Solr server of the test's own, on the loopback interface, with one core."""

import json
import os
import socket
import urllib.error
import urllib.parse
import urllib.request

from harness import wait_until

CONFIG = """<config>
  <luceneMatchVersion>LATEST</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>
  <requestHandler name="/select" class="solr.SearchHandler"/>
  <queryParser name="ltr" class="org.apache.solr.ltr.search.LTRQParserPlugin"/>
</config>"""

SCHEMA = """<schema name="test" version="1.6">
  <fieldType name="string" class="solr.StrField"/>
  <fieldType name="float" class="solr.FloatPointField" docValues="true"/>
  <fieldType name="double" class="solr.DoublePointField" docValues="true"/>
  <fieldType name="int" class="solr.IntPointField" docValues="true"/>
  <fieldType name="text" class="solr.TextField">
    <analyzer><tokenizer class="solr.WhitespaceTokenizerFactory"/></analyzer>
  </fieldType>
  <dynamicField name="*_text" type="text"/>
  <dynamicField name="*_double" type="double"/>
  <dynamicField name="*_int" type="int"/>
  <field name="id" type="string"/>
  <dynamicField name="*" type="float"/>
  <uniqueKey>id</uniqueKey>
</schema>"""


class Solr:
    """It ends with the program that starts it."""

    def __init__(self, command, atoll):
        home = atoll.folder / "solr"
        (home / "test/conf").mkdir(parents=True)
        (home / "solr.xml").write_text('<solr><str name="modules">ltr</str></solr>')
        (home / "test/core.properties").touch()
        (home / "test/conf/solrconfig.xml").write_text(CONFIG)
        (home / "test/conf/schema.xml").write_text(SCHEMA)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self._url = f"http://127.0.0.1:{port}/solr/test/"
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        settings = {"SOLR_HOME": home, "SOLR_LOGS_DIR": home, "SOLR_PID_DIR": home, "SOLR_PORT": port}
        environment = os.environ | {name: str(value) for name, value in settings.items()}
        script = 'exec "$0" start -f --force --user-managed -p "$SOLR_PORT" > "$SOLR_HOME/output" 2>&1'
        wait_until(self._is_up, atoll.spawn(["bash", "-c", script, command], home, environment), pause=0.2)

    def _is_up(self):
        try:
            return self.send("select?q=*:*")
        except OSError:
            return False

    def send(self, path, body=None, method=None):
        data = None if body is None else body.encode()
        request = urllib.request.Request(
            self._url + path, data, {"Content-Type": "application/json"}, method=method
        )
        with self._opener.open(request) as response:
            return json.load(response)

    def scores(self, count, **parameters):
        """Of the documents of one set, by ascending id."""
        query = {"params": {"q": "*:*", "fq": "set:0", "fl": "id,score", "rows": count, **parameters}}
        documents = self.send("select", json.dumps(query))["response"]["docs"]
        return [document["score"] for document in sorted(documents, key=lambda document: int(document["id"]))]
