"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "communities",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("join_code", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("edition", sa.Integer(), nullable=False),
        sa.Column("has_roster", sa.Boolean(), nullable=False),
        sa.Column("opt_in", sa.Boolean(), nullable=False),
        sa.Column("open", sa.Boolean(), nullable=False),
        sa.Column("timezone", sa.Text(), nullable=False),
        sa.Column("series", sa.Text(), nullable=False),
        sa.Column("slack_team", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_communities")),
        sa.UniqueConstraint("join_code", name=op.f("uq_communities_join_code")),
        sa.UniqueConstraint("name", name=op.f("uq_communities_name")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "departures",
        sa.Column("token", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("token", name=op.f("pk_departures")),
    )
    op.create_table(
        "events",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_events")),
    )
    op.create_index(op.f("ix_events_at"), "events", ["at"], unique=False)
    op.create_table(
        "onet",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_onet")),
    )
    op.create_table(
        "pace",
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("space", sa.Text(), nullable=False),
        sa.Column("free_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("platform", "space", name=op.f("pk_pace")),
    )
    op.create_table(
        "accounts",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("space", sa.Text(), nullable=False),
        sa.Column("user", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("handle", sa.Text(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=True),
        sa.Column("greeted", sa.Boolean(), nullable=False),
        sa.Column("muted_until", sa.DateTime(), nullable=True),
        sa.Column("active_at", sa.DateTime(), nullable=True),
        sa.Column("pruned_at", sa.DateTime(), nullable=True),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("contacts_revision", sa.Integer(), nullable=False),
        sa.Column("conversation", sa.Text(), nullable=False),
        sa.Column("typed", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_accounts_community"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_accounts")),
        sa.UniqueConstraint("platform", "space", "user", name=op.f("uq_accounts_platform_space_user")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "audit",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.Integer(), nullable=True),
        sa.Column("act", sa.Text(), nullable=False),
        sa.Column("account", sa.Integer(), nullable=True),
        sa.Column("person", sa.Integer(), nullable=True),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_audit_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_audit")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_audit_community"), "audit", ["community"], unique=False)
    op.create_table(
        "drafts",
        sa.Column("key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_drafts_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_drafts")),
    )
    op.create_index(op.f("ix_drafts_community"), "drafts", ["community"], unique=False)
    op.create_table(
        "erasures",
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_erasures_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("community", "digest", name=op.f("pk_erasures")),
    )
    op.create_index(op.f("ix_erasures_community"), "erasures", ["community"], unique=False)
    op.create_table(
        "papers",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("draft", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("abstract", sa.Text(), nullable=False),
        sa.Column("year", sa.Integer(), nullable=True),
        sa.Column("venue", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_papers_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_papers")),
        sa.UniqueConstraint("community", "id", name=op.f("uq_papers_community_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_papers_community"), "papers", ["community"], unique=False)
    op.create_table(
        "people",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("draft", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("id", sa.Text(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("affiliation", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("bio", sa.Text(), nullable=False),
        sa.Column("entities", sa.Text(), nullable=True),
        sa.Column("edits", sa.Text(), nullable=True),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("orcid", sa.Text(), nullable=False),
        sa.Column("slack_id", sa.Text(), nullable=False),
        sa.Column("group", sa.Text(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("self_listed", sa.Boolean(), nullable=False),
        sa.Column("shown", sa.Boolean(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_people_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_people")),
        sa.UniqueConstraint("community", "id", name=op.f("uq_people_community_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_people_community"), "people", ["community"], unique=False)
    op.create_index(op.f("ix_people_community_email"), "people", ["community", "email"], unique=False)
    op.create_index(op.f("ix_people_community_revision"), "people", ["community", "revision"], unique=False)
    op.create_index(op.f("ix_people_community_slack_id"), "people", ["community", "slack_id"], unique=False)
    op.create_table(
        "talks",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("abstract", sa.Text(), nullable=False),
        sa.Column("track", sa.Text(), nullable=False),
        sa.Column("slots", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_talks_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_talks")),
        sa.UniqueConstraint("community", "id", name=op.f("uq_talks_community_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_talks_community"), "talks", ["community"], unique=False)
    op.create_table(
        "actions",
        sa.Column("account", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("command", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account"], ["accounts.key"], name=op.f("fk_actions_account"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("account", "token", name=op.f("pk_actions")),
    )
    op.create_index(op.f("ix_actions_account"), "actions", ["account"], unique=False)
    op.create_index(op.f("ix_actions_at"), "actions", ["at"], unique=False)
    op.create_table(
        "authorships",
        sa.Column("paper", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["paper"], ["papers.key"], name=op.f("fk_authorships_paper"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_authorships_person"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("paper", "person", name=op.f("pk_authorships")),
    )
    op.create_index(op.f("ix_authorships_paper"), "authorships", ["paper"], unique=False)
    op.create_index(op.f("ix_authorships_person"), "authorships", ["person"], unique=False)
    op.create_table(
        "blocks",
        sa.Column("account", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account"], ["accounts.key"], name=op.f("fk_blocks_account"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_blocks_person"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("account", "person", name=op.f("pk_blocks")),
    )
    op.create_index(op.f("ix_blocks_account"), "blocks", ["account"], unique=False)
    op.create_index(op.f("ix_blocks_person"), "blocks", ["person"], unique=False)
    op.create_table(
        "bookmarks",
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("talk", sa.Integer(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_bookmarks_person"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["talk"], ["talks.key"], name=op.f("fk_bookmarks_talk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("person", "talk", name=op.f("pk_bookmarks")),
    )
    op.create_index(op.f("ix_bookmarks_person"), "bookmarks", ["person"], unique=False)
    op.create_index(op.f("ix_bookmarks_talk"), "bookmarks", ["talk"], unique=False)
    op.create_table(
        "broadcasts",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("organizer", sa.Integer(), nullable=True),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("send_at", sa.DateTime(), nullable=True),
        sa.Column("expires_at", sa.DateTime(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("pruned", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_broadcasts_community"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["organizer"], ["accounts.key"], name=op.f("fk_broadcasts_organizer"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_broadcasts")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_broadcasts_community"), "broadcasts", ["community"], unique=False)
    op.create_index(op.f("ix_broadcasts_stage"), "broadcasts", ["stage"], unique=False)
    op.create_table(
        "claims",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("account", sa.Integer(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account"], ["accounts.key"], name=op.f("fk_claims_account"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_claims_community"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_claims_person"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_claims")),
        sa.UniqueConstraint("account", "community", name=op.f("uq_claims_account_community")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_claims_account"), "claims", ["account"], unique=False)
    op.create_index(op.f("ix_claims_community"), "claims", ["community"], unique=False)
    op.create_index(op.f("ix_claims_person"), "claims", ["person"], unique=False)
    op.create_table(
        "connections",
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("second", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["first"], ["people.key"], name=op.f("fk_connections_first"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["second"], ["people.key"], name=op.f("fk_connections_second"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("first", "second", name=op.f("pk_connections")),
    )
    op.create_index(op.f("ix_connections_first"), "connections", ["first"], unique=False)
    op.create_index(op.f("ix_connections_second"), "connections", ["second"], unique=False)
    op.create_table(
        "contacts",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("account", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("company", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account"], ["accounts.key"], name=op.f("fk_contacts_account"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_contacts")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_contacts_account"), "contacts", ["account"], unique=False)
    op.create_table(
        "disowned",
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("paper", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["paper"], ["papers.key"], name=op.f("fk_disowned_paper"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_disowned_person"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("person", "paper", name=op.f("pk_disowned")),
    )
    op.create_index(op.f("ix_disowned_paper"), "disowned", ["paper"], unique=False)
    op.create_index(op.f("ix_disowned_person"), "disowned", ["person"], unique=False)
    op.create_table(
        "downloads",
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("orcid", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("cursor", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_downloads_person"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("person", name=op.f("pk_downloads")),
    )
    op.create_index(op.f("ix_downloads_person"), "downloads", ["person"], unique=False)
    op.create_table(
        "introductions",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("asker", sa.Integer(), nullable=False),
        sa.Column("sender", sa.Integer(), nullable=True),
        sa.Column("recipient", sa.Integer(), nullable=False),
        sa.Column("answerer", sa.Integer(), nullable=True),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=True),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("reminded", sa.Boolean(), nullable=False),
        sa.Column("met", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(
            ["answerer"], ["accounts.key"], name=op.f("fk_introductions_answerer"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["asker"], ["accounts.key"], name=op.f("fk_introductions_asker"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_introductions_community"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["recipient"], ["people.key"], name=op.f("fk_introductions_recipient"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["sender"], ["people.key"], name=op.f("fk_introductions_sender"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_introductions")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_introductions_answerer"), "introductions", ["answerer"], unique=False)
    op.create_index(op.f("ix_introductions_asker"), "introductions", ["asker"], unique=False)
    op.create_index(op.f("ix_introductions_community"), "introductions", ["community"], unique=False)
    op.create_index(op.f("ix_introductions_recipient"), "introductions", ["recipient"], unique=False)
    op.create_index(op.f("ix_introductions_sender"), "introductions", ["sender"], unique=False)
    op.create_table(
        "invitations",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_invitations_person"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("code", name=op.f("pk_invitations")),
    )
    op.create_index(op.f("ix_invitations_person"), "invitations", ["person"], unique=False)
    op.create_table(
        "letters",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("account", sa.Integer(), nullable=False),
        sa.Column("about", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("bulk", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account"], ["accounts.key"], name=op.f("fk_letters_account"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_letters")),
        sa.UniqueConstraint("kind", "about", "account", name=op.f("uq_letters_kind_about_account")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_letters_account"), "letters", ["account"], unique=False)
    op.create_index(
        op.f("ix_letters_state_bulk_due_at"), "letters", ["state", "bulk", "due_at"], unique=False
    )
    op.create_table(
        "members",
        sa.Column("account", sa.Integer(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=True),
        sa.Column("organizer", sa.Boolean(), nullable=False),
        sa.Column("banned", sa.Boolean(), nullable=False),
        sa.Column("unlinked", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account"], ["accounts.key"], name=op.f("fk_members_account"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_members_community"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_members_person"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("account", "community", name=op.f("pk_members")),
    )
    op.create_index(op.f("ix_members_account"), "members", ["account"], unique=False)
    op.create_index(op.f("ix_members_community"), "members", ["community"], unique=False)
    op.create_index(op.f("ix_members_person"), "members", ["person"], unique=False)
    op.create_table(
        "merges",
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("former", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("parts", sa.Text(), nullable=True),
        sa.Column("bookmarks", sa.Text(), nullable=True),
        sa.Column("connections", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_merges_person"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("former", name=op.f("pk_merges")),
    )
    op.create_index(op.f("ix_merges_person"), "merges", ["person"], unique=False)
    op.create_table(
        "previews",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("account", sa.Integer(), nullable=False),
        sa.Column("community", sa.Integer(), nullable=False),
        sa.Column("batch", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account"], ["accounts.key"], name=op.f("fk_previews_account"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.key"], name=op.f("fk_previews_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_previews")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_previews_account"), "previews", ["account"], unique=False)
    op.create_index(op.f("ix_previews_community"), "previews", ["community"], unique=False)
    op.create_table(
        "records",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("draft", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("ref", sa.Text(), nullable=False),
        sa.Column("trust", sa.Integer(), nullable=False),
        sa.Column("card", sa.Text(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("papers", sa.Text(), nullable=True),
        sa.Column("talks", sa.Text(), nullable=True),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_records_person"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_records")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_records_person"), "records", ["person"], unique=False)
    op.create_table(
        "speakers",
        sa.Column("talk", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person"], ["people.key"], name=op.f("fk_speakers_person"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["talk"], ["talks.key"], name=op.f("fk_speakers_talk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("talk", "person", name=op.f("pk_speakers")),
    )
    op.create_index(op.f("ix_speakers_person"), "speakers", ["person"], unique=False)
    op.create_index(op.f("ix_speakers_talk"), "speakers", ["talk"], unique=False)
    op.create_table(
        "talk_origins",
        sa.Column("talk", sa.Integer(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["talk"], ["talks.key"], name=op.f("fk_talk_origins_talk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("talk", name=op.f("pk_talk_origins")),
    )
    op.create_index(op.f("ix_talk_origins_talk"), "talk_origins", ["talk"], unique=False)
    op.create_table(
        "pairs",
        sa.Column("broadcast", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("other", sa.Integer(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("fate", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["broadcast"], ["broadcasts.key"], name=op.f("fk_pairs_broadcast"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["other"], ["people.key"], name=op.f("fk_pairs_other"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_pairs_person"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("broadcast", "person", "other", name=op.f("pk_pairs")),
    )
    op.create_index(op.f("ix_pairs_broadcast"), "pairs", ["broadcast"], unique=False)
    op.create_index(op.f("ix_pairs_other"), "pairs", ["other"], unique=False)
    op.create_index(op.f("ix_pairs_person"), "pairs", ["person"], unique=False)
