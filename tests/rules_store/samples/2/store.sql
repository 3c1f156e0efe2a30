BEGIN TRANSACTION;
CREATE TABLE entries (
    collection TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (collection, key)
) WITHOUT ROWID;
INSERT INTO "entries" VALUES('catch-up','mark','{"format":2,"checked_at":1700000100.0,"newest_delivery_at":1700000000.0,"store_id":"sample","incarnation":"","lost_at":1.5}');
INSERT INTO "entries" VALUES('inbox','guid','{"format":2,"guid":"guid","job":"obey","installation_id":1,"repository_id":2,"pull_number":9,"received":1.5,"request":{"id":"thread-5","sender":"maintainer","source":"thread","text":"/superpattern fix","comment_id":5,"thread_id":4,"commit":"","asked_at":"2026-01-03T00:00:00Z"},"pace":"main","due":2.5,"attempts":1,"setbacks":0,"failure":"","commit":"bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb","announced":"000000000000","announced_at":1.5,"is_replayed":true}');
INSERT INTO "entries" VALUES('pulls:github:2','9','{"format":1,"serial":3,"decisions":{"is_paused":true,"was_review_asked":true,"ignores":[{"id":"f1","subject":"Cart.pay in shop/cart.py","by":"maintainer","date":"2026-01-03","reason":"on purpose","pull_number":8}],"follow_up":{"requested_by":"maintainer","ids":["p1"]},"waiver":{"commit":"bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb","by":"maintainer"}},"decided_at":{"pause":["2026-01-03T00:00:00Z",5]},"answered":["thread-5"],"reviews":[[6,"https://host/6","N_6","<!-- superpattern:AA== -->","0000000000000000"]],"checks":[[7,"bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb","9:skipped","skipped"]],"last_fix":["thread-5","bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb","cccccccccccccccccccccccccccccccccccccccc",true],"unsure_since":1.5,"store_id":"sample","closed_at":2.5}');
INSERT INTO "entries" VALUES('settings:github:2','last-good','{"format":1,"values":{"exclude":["./lib"]}}');
COMMIT;
