// The build bundles just these, since the whole SDK takes several times as long to load, and holds the event loop.
export {
  DeleteObjectsCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
} from "@aws-sdk/client-s3";
