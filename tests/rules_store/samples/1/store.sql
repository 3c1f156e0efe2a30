BEGIN TRANSACTION;
CREATE TABLE entries (
    collection TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (collection, key)
) WITHOUT ROWID;
INSERT INTO "entries" VALUES('allowance:refusals','0:0','{"format":1,"taker":"9/stranger"}');
INSERT INTO "entries" VALUES('catch-up','mark','{"format":1,"checked_at":1700000100.0,"newest_delivery_at":1700000000.0,"store_id":"sample"}');
INSERT INTO "entries" VALUES('deferred:github:2','7','{"format":1,"ids":["f2"]}');
INSERT INTO "entries" VALUES('holdings','2-1','{"format":1,"confirmed_at":1700000000.0}');
INSERT INTO "entries" VALUES('ignores:github:2','f1','{"format":1,"id":"f1","subject":"Cart.pay in shop/cart.py","by":"maintainer","date":"2026-01-03","reason":"on purpose","pull_number":8}');
INSERT INTO "entries" VALUES('inbox','guid','{"format":1,"guid":"guid","job":"obey","installation_id":1,"repository_id":2,"pull_number":9,"received":1.5,"request":{"id":"thread-5","sender":"maintainer","source":"thread","text":"/superpattern fix","comment_id":5,"thread_id":4,"commit":"","asked_at":"2026-01-03T00:00:00Z"},"pace":"main","due":2.5,"attempts":1,"setbacks":0,"failure":""}');
INSERT INTO "entries" VALUES('learning-start:github:2','start','{"format":1,"tip":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","ids":"aaaaaaaaaaaa cccccccccccc","is_learnt":true}');
INSERT INTO "entries" VALUES('lineages:github:2','1.x','{"format":1,"tip":"dddddddddddddddddddddddddddddddddddddddd","ids":"aaaaaaaaaaaa dddddddddddd","start":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa~2","at":1700000000.0}');
INSERT INTO "entries" VALUES('mined-commits:github:2','83ba021acb570beba262883af95e224a01e89051c1e95fdc84ebfe83c575b35f','{"format":1,"items":["cccccccccccccccccccccccccccccccccccccccc"]}');
INSERT INTO "entries" VALUES('outcomes:github:2','7','{"format":1,"value":{"p1":{"fixed":2}}}');
INSERT INTO "entries" VALUES('outcomes:github:2','8','{"format":1,"value":{"p1":{"ignored":1}}}');
INSERT INTO "entries" VALUES('pardons:github:2','p1','{"format":1,"value":[8]}');
INSERT INTO "entries" VALUES('patterns:github:2','p1','{"words": ["charge"], "format": 1, "id": "p1", "language": "python", "before": "billing.charge($A)", "after": "billing.charge_cents($A * 100)", "imports": "from shop import billing", "paths": ["shop/"], "reason": "Amounts are in cents now.", "origin": "a known change in this repository", "non_data_size": 3, "instances": [{"project": "acme/shop", "commit": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "time": "2026-01-02", "author": "maintainer", "file": "shop/cart.py", "class_name": "Cart", "method": "pay", "line": 12}], "examples": [{"before": "billing.charge(net)", "after": "billing.charge_cents(net * 100)"}], "counter_examples": ["battery.charge(3)"], "landings": [{"commit": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "time": 1700000000, "count": 4, "pull_number": 7, "ends_old_form": true}], "reversals": [{"commit": "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb", "time": 1700000500, "count": 1}], "is_also_given": true, "is_remembered": true}');
INSERT INTO "entries" VALUES('recovered','guid','{"format":1,"at":1700000000,"store_id":"sample"}');
INSERT INTO "entries" VALUES('reported:github:2','9','{"format":1,"value":[["f1","p1","shop/cart.py","Cart.pay"]]}');
INSERT INTO "entries" VALUES('sightings:github:2','83ba021acb570beba262883af95e224a01e89051c1e95fdc84ebfe83c575b35f','{"format":1,"items":[{"format":1,"id":"q2","language":"python","before":"cart.total()","after":"cart.sum()","words":["total"],"instances":[{"commit":"cccccccccccccccccccccccccccccccccccccccc","file":"shop/cart.py"}],"landings":[{"commit":"cccccccccccccccccccccccccccccccccccccccc","time":1700000000,"count":1}]}]}');
INSERT INTO "entries" VALUES('turns','1/2/9/main','{"format":1,"holder":"be7f346b9130418ca1c278e77b8dea9f","until":4000000030.0}');
COMMIT;
